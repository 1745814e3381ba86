apiVersion: v2
name: worker
version: 1.0.0
