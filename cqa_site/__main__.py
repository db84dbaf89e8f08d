from cqa_site.cli import main

main()
