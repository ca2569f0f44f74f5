"""What a step of training is made of: examples, batches, losses and rates."""
