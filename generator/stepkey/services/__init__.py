"""What each command does, as functions. `stepkey` itself exports them."""
