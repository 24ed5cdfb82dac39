# One image for each service: docker build --build-arg SERVICE=voter -t sangeetha-grantha/voter .
FROM python:3.13-slim AS build
ARG SERVICE
WORKDIR /source
RUN python -m venv /opt/grantha && pip install --no-cache-dir uv
COPY pyproject.toml requirements.lock ./
RUN uv pip install --python /opt/grantha --compile-bytecode --constraint requirements.lock --group "${SERVICE:?name a service}"
COPY . .
RUN uv pip install --python /opt/grantha --compile-bytecode --no-deps .

FROM python:3.13-slim
ARG SERVICE
# A dry run starts a scratch PostgreSQL. The images that make one have its programs, but no cluster.
# The curator's image serves the desk, which reads an uploaded scan before it is imported.
RUN case "$SERVICE" in \
      extractor | curator) packages="postgresql tesseract-ocr $(printf 'tesseract-ocr-%s ' eng san tam tel kan mal)" ;; \
    esac \
    && if [ -n "$packages" ]; then \
      mkdir /etc/postgresql-common && echo 'create_main_cluster = false' > /etc/postgresql-common/createcluster.conf \
      && apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $packages \
      && rm -rf /var/lib/apt/lists/*; \
    fi \
    && useradd --uid 10001 --user-group --no-create-home grantha \
    && install -d -o grantha -g grantha /var/lib/grantha
COPY --from=build /opt/grantha /opt/grantha
ENV PATH=/opt/grantha/bin:$PATH HOME=/tmp GRANTHA_HOME=/var/lib/grantha
USER 10001:10001
ENTRYPOINT ["grantha"]
