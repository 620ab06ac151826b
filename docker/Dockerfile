FROM python:3.14-slim

# The default is PyTorch's CPU build, which is several gigabytes smaller than the CUDA one.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 ZHUPI_DATA=/data HF_HOME=/data/encoders

WORKDIR /source
COPY requirements.txt ./
RUN pip install ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} "$(grep '^torch==' requirements.txt)"
COPY pyproject.toml README.md ./
COPY nermodels nermodels
COPY annotator annotator
RUN pip install -r requirements.txt '.[s3]' \
    && useradd --create-home --uid 1000 zhupi \
    && install -d -o zhupi -m 700 /data

USER zhupi
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["zhupi"]
CMD ["up", "--host", "0.0.0.0"]
