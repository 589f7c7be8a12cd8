# One image for the API, the workers, the scheduler and Flower.
FROM python:3.11-slim-bookworm AS build
ARG MAPLIBRE=""
RUN pip install --no-cache-dir "uv>=0.13,<0.14"
ENV UV_PROJECT_ENVIRONMENT=/opt/trailtext UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /src
# Dependencies first, so that a change to the code does not download them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project ${MAPLIBRE:+--extra maplibre}
COPY . .
RUN uv sync --frozen --no-dev --no-editable ${MAPLIBRE:+--extra maplibre}
ARG PLUGINS=""
RUN if [ -n "$PLUGINS" ]; then uv pip install --python /opt/trailtext $PLUGINS; fi

FROM python:3.11-slim-bookworm
ARG MAPLIBRE=""
# curl is for health checks; rasterio's wheel needs libexpat.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl libexpat1 ${MAPLIBRE:+chromium} \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 trailtext \
    && install --directory --owner trailtext /data
COPY --from=build /opt/trailtext /opt/trailtext
ENV PATH=/opt/trailtext/bin:$PATH PYTHONUNBUFFERED=1 TRAILTEXT_DATA_DIR=/data
USER 10001
WORKDIR /data
# Builds matplotlib's font cache now rather than during the first map.
RUN python -c "import matplotlib.font_manager"
# The image carries the sentence model and its classifier, so that no container downloads it.
RUN python -m trailtext.reading.classifier
EXPOSE 8000
CMD ["python", "-m", "trailtext_api", "--host", "0.0.0.0", "--port", "8000"]
