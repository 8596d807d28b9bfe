FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn --batch-mode --no-transfer-progress -Dquick -Dmaven.test.skip package \
 && mkdir /opt/windrow \
 && tar -xzf cli/target/windrow-*.tar.gz --strip-components=1 -C /opt/windrow

FROM eclipse-temurin:17-jre
RUN apt-get update \
 && apt-get install -y --no-install-recommends curl \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home windrow \
 && install -d -o windrow -g windrow /data /etc/windrow
COPY --from=build /opt/windrow /opt/windrow
ENV PATH=/opt/windrow/bin:$PATH
# The first run archives the classes, while the folder can still be written.
RUN windrow --version
USER 10001
WORKDIR /data
ENTRYPOINT ["windrow"]
CMD ["--help"]
