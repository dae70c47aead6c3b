policy: upsert-only
