# LocalStack for ./deploy. It starts each Lambda function as a container of its own, so it needs Docker's socket.
name: fenceline
services:
  localstack:
    image: ${LOCALSTACK_IMAGE:-localstack/localstack-pro:2026.10.0}
    ports:
      - 127.0.0.1:4566:4566
    environment:
      LOCALSTACK_AUTH_TOKEN: ${LOCALSTACK_AUTH_TOKEN:?The HTTP API needs LocalStack's paid Base plan or above. Set LOCALSTACK_AUTH_TOKEN.}
      # The template asks for arm64, and the jar runs on anything.
      LAMBDA_IGNORE_ARCHITECTURE: "1"
      LAMBDA_RUNTIME_ENVIRONMENT_TIMEOUT: "120"
      # Lets webhooks reach the host as host.docker.internal on Linux too.
      LAMBDA_DOCKER_FLAGS: --add-host host.docker.internal:host-gateway
    volumes:
      - /var/run/docker.sock:/var/run/docker.sock
