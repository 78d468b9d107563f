"""The pages and the API. Each view says who may use it."""
