# fenceline serve, with its data in the volume /data. See docs/embedded.md.
FROM eclipse-temurin:21-jdk AS build
WORKDIR /source
COPY . .
RUN ./fenceline install --prefix /opt/fenceline

FROM eclipse-temurin:21-jre
COPY --from=build /opt/fenceline /opt/fenceline
RUN useradd --system --uid 10001 fenceline && install -d -o fenceline -m 700 /data
USER 10001
ENV PATH=/opt/fenceline/bin:$PATH JAVA_OPTS=-XX:MaxRAMPercentage=60
VOLUME /data
EXPOSE 8080
CMD ["fenceline", "serve", "--host", "0.0.0.0", "--data", "/data"]
