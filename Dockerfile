# The collector. Run `make package` on Debian 12 first: see docs/guides/running-the-collector.md.
# Docker has never built this. `make test-install` runs its RUN lines in a bare Debian.
FROM debian:12-slim

COPY .build/hangar_*.deb /tmp/
RUN apt-get -qq update && apt-get -qq install -y --no-install-recommends ca-certificates /tmp/hangar_*.deb && rm -rf /var/lib/apt/lists/*
RUN useradd --system --user-group hangar && install -d -o hangar -g hangar -m 700 /var/lib/hangar

USER hangar
ENV HANGAR_STORE=/var/lib/hangar
VOLUME /var/lib/hangar
EXPOSE 8470
CMD ["hangar", "serve", "--listen", "0.0.0.0:8470"]
