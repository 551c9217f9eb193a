FROM maven:3.9.16-eclipse-temurin-17-noble AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 ./berth --version

FROM eclipse-temurin:17.0.20_8-jre-noble
# curl is for health checks. The rest lets the built-in driver make, grow and mount disk images.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl e2fsprogs mount util-linux xfsprogs \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 7070 berth \
    && useradd --uid 7070 --gid berth --no-create-home --shell /usr/sbin/nologin berth
COPY --from=build /src/berth /opt/berth/berth
COPY --from=build /src/cli/target/berth.jar /opt/berth/lib/berth.jar
RUN ln -s /opt/berth/berth /usr/local/bin/berth && berth prepare
USER berth
ENTRYPOINT ["berth"]
