"""The release of claude-agent-sdk whose API this package has."""

__version__ = "0.2.205"
