"""What all visitors share, one kind to a module. `Shared`, in ../shared.py, holds one of each."""
