description: Relays messages between queues
