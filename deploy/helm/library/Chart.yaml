apiVersion: v2
name: library
description: The templates and defaults that every service's chart shares
type: library
version: 0.3.0
