FROM python:3.11-slim-bookworm

# The override for a GPU worker points this at PyPI, whose torch for Linux brings CUDA with it.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 CQA_DATA_DIR=/data HF_HOME=/data/hub

COPY requirements.txt /tmp/
RUN pip install --no-deps --index-url "$TORCH_INDEX" "$(grep '^torch==' /tmp/requirements.txt)" \
 && pip install --constraint /tmp/requirements.txt torch \
 && grep -Ev '^(torch|triton|nvidia-|cuda-)' /tmp/requirements.txt | pip install --no-deps --requirement /dev/stdin
COPY . /src
RUN pip install --no-deps /src && rm -r /src \
 && useradd --uid 1000 --create-home cqa && install --directory --owner cqa /data

USER cqa
VOLUME /data
EXPOSE 8000
CMD ["gunicorn", "--bind", "0.0.0.0:8000", "--workers", "2", "--threads", "4", "--preload", "--no-control-socket", "cqa_site.wsgi"]
