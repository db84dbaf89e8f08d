# Add with: docker compose -f docker/compose.yaml -f docker/compose.gpu.yaml up
services:
  train:
    image: cqa-site-cuda
    build:
      args: { TORCH_INDEX: https://pypi.org/simple }
    environment: { CQA_DEVICE: cuda }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]
