FROM python:3.13-slim

# `bert` for the GPU worker.
ARG EXTRAS=""
ENV VERBETACAO_HOME=/data \
    VERBETACAO_CACHE=/opt/postgresql \
    HF_HOME=/data/encoders \
    NUMBA_CACHE_DIR=/data/compiled \
    PYTHONUNBUFFERED=1

COPY . /source
# PostgreSQL's programs are for `backup` and `restore`; the server itself runs in a container of its own.
RUN pip install --no-cache-dir --constraint /source/requirements.txt "/source${EXTRAS:+[$EXTRAS]}" \
 && python -c "from verbetacao.local.binaries import program; program('pg_dump')" \
 && rm -r /source /opt/postgresql/index /opt/postgresql/packages \
 && useradd --create-home --uid 1000 verbetacao \
 && install -d -o verbetacao -m 700 /data

USER verbetacao
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["verbetacao"]
CMD ["serve", "web", "--bind", "0.0.0.0:8000"]
