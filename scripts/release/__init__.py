"""What `scripts.ship` checks before it bundles new weights, and what it remakes afterwards."""
