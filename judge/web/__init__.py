"""The web app: `judge serve`. docs/web.md describes it."""
