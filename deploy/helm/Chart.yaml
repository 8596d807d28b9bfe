apiVersion: v2
name: windrow
description: Table services for Apache Hudi, driven by Kafka, with no Spark
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.25.0-0"
