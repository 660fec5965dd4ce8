"""Arrow schemas, records and settings."""
