apiVersion: example.com/v1
kind: Bucket
metadata: {name: pages, namespace: shop}
spec: {size: 3}
