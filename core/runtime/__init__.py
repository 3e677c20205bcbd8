"""What all else runs on: files, caches, devices, hub models, checkpoints and the training loop."""
