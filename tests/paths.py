"""Where the tests find the repository and its samples."""

from pathlib import Path

TESTS = Path(__file__).parent
ROOT, SAMPLES = TESTS.parent, TESTS / "samples"
