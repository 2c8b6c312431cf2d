# From the top of the repository: docker build -f deploy/Dockerfile -t davit .
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm run build

FROM golang:1.25-bookworm AS programs
ENV CGO_ENABLED=0
RUN go install helm.sh/helm/v3/cmd/helm@v3.19.0 && go install sigs.k8s.io/kustomize/kustomize/v5@v5.7.1

FROM node:22-bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git && rm -rf /var/lib/apt/lists/*
COPY --from=programs /go/bin/helm /go/bin/kustomize /usr/local/bin/
COPY --from=build /source/apps/cli/dist /opt/davit
RUN echo '{"type":"module"}' > /opt/davit/package.json
# Only caches are written, and only under /tmp.
ENV HOME=/tmp DAVIT_HOME=/tmp/davit
USER 1000:1000
EXPOSE 7470
ENTRYPOINT ["node", "/opt/davit/bin/davit.js"]
CMD ["serve", "--team", "--host", "0.0.0.0"]
