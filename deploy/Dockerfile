# Built from the project's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim AS build
WORKDIR /source
RUN python -m venv /opt/avinas
COPY requirements.txt ./
RUN /opt/avinas/bin/pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml hatch_build.py README.md ./
COPY avinas_club avinas_club
COPY common common
COPY games games
COPY leagues leagues
COPY players players
COPY records records
COPY scoring scoring
RUN /opt/avinas/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --no-create-home avinas && install -d -o avinas -g avinas -m 700 /data
COPY --from=build /opt/avinas /opt/avinas
ENV PATH=/opt/avinas/bin:$PATH AVINAS_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
EXPOSE 8000
CMD ["avinas", "serve", "--host", "0.0.0.0", "--port", "8000"]
