"""The parts of scripts/check-drivers."""
