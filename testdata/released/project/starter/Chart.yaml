apiVersion: v2
name: starter
version: 0.1.0
annotations: {example.com/support: business hours}
