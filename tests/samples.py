"""Small forum files, written for these tests."""

import json

SEMEVAL_2015 = """<root><Question QID="Q1" QCATEGORY="Moving House" QUSERID="U1">
<QSubject>Where to buy boxes?</QSubject><QBody>For a move &amp; storage.</QBody>
<Comment CID="Q1_C1" CUSERID="U2" CGOLD="Good"><CSubject>Try the</CSubject><CBody>Try the market.</CBody></Comment>
<Comment CID="Q1_C2" CUSERID="U1" CGOLD="Dialogue"><CSubject>Thanks</CSubject><CBody>Will do</CBody></Comment>
</Question></root>"""

SEMEVAL_2016 = """<xml><Thread><RelQuestion RELQ_ID="Q1_R1" RELQ_DATE="2013-05-02 19:43:00" RELQ_USERID="U1"
RELQ_USERNAME="ana"><RelQSubject>Best dentist?</RelQSubject><RelQBody>Near the port.</RelQBody></RelQuestion>
<RelComment RELC_ID="C1" RELC_DATE="2013-05-02 20:00:00" RELC_USERID="U2" RELC_USERNAME="anonymous"
RELC_RELEVANCE2RELQ="PotentiallyUseful"><RelCText>Ask around.</RelCText></RelComment></Thread></xml>"""

STACK_EXCHANGE = {
    "Posts.xml": """<posts>
<row Id="10" PostTypeId="1" AcceptedAnswerId="12" CreationDate="2020-01-01T10:00:00" Score="3" OwnerUserId="1"
 Title="How cold should a lager be?" Tags="&lt;lager&gt;&lt;c++&gt;" Body="&lt;p&gt;In a cellar.&lt;/p&gt;"/>
<row Id="12" PostTypeId="2" ParentId="10" CreationDate="2020-01-01T11:00:00" Score="5" OwnerUserId="2"
 ContentLicense="CC BY-SA 4.0" Body="&lt;p&gt;Six degrees.&lt;img src=x onerror=alert(1)&gt;&lt;/p&gt;"/>
<row Id="13" PostTypeId="2" ParentId="99" CreationDate="2020-01-01T12:00:00" Body="orphan"/>
<row Id="20" PostTypeId="1" CreationDate="2020-02-01T10:00:00" OwnerDisplayName="A guest"
 Title="Lager again" Tags="|lager|"
 ClosedDate="2020-02-02T10:00:00" Body="&lt;a href=&quot;https://beer.example.com/a/12/7&quot;&gt;this&lt;/a&gt; and
 &lt;a href=&quot;/questions/77/gone&quot;&gt;that&lt;/a&gt;"/>
</posts>""",
    "Users.xml": '<users><row Id="1" DisplayName="Ana"/><row Id="2" DisplayName="Bo the Brewer"/></users>',
    "Comments.xml": '<comments><row Id="1" PostId="12" Text="Celsius?" CreationDate="2020-01-02"/></comments>',
    "PostLinks.xml": '<postlinks><row Id="1" PostId="20" RelatedPostId="10" LinkTypeId="3"/></postlinks>',
}


def _discourse_post(number, name, cooked, **more):
    basics = {"id": 100 + number, "post_number": number, "post_type": 1, "created_at": f"2021-01-0{number}T00:00:00Z"}
    return basics | {"username": name, "cooked": cooked} | more


DISCOURSE = json.dumps(
    {
        "id": 7,
        "slug": "black-screen",
        "title": "Black screen",
        "category_id": 3,
        "post_stream": {
            "posts": [
                _discourse_post(1, "ana", '<p>See <img src="/uploads/default/1X/shot.png"></p>'),
                _discourse_post(2, "bo", "<p>Add a light.</p>", accepted_answer=True),
                _discourse_post(3, "mod", "<p>staff only</p>", post_type=4),
                _discourse_post(4, "ana", "<p>That was it.</p>", reply_to_post_number=2),
            ]
        },
    }
)

CSV = (
    "thread,id,title,body,author,created_at,tags,score,accepted,label\n"
    '1,1,Café hours?,"Open late,\nor not?",ana,2024-03-13 09:00:00,"food, town",2,,\n'
    "1,2,,Until ten.,bo,2024-03-14 09:20:00,,3,true,good\n"
)


def write_dump(folder):
    folder.mkdir()
    for name, text in STACK_EXCHANGE.items():
        (folder / name).write_text(text)
    return folder
