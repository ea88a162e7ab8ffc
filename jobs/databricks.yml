bundle:
  name: factwatch
  databricks_cli_version: ">= 0.279.0"

include:
  - resources/*.yml

variables:
  volume:
    description: A Volume for the JAR and the config, such as /Volumes/main/factwatch/files.
  warehouse_id:
    description: The SQL warehouse that runs the alerts and the dashboard.
  node_type_id:
    description: The node type of classic compute. Serverless does not use it.
    default: i3.xlarge
  config_path:
    description: Where the jobs read the config. The default is the copy that is deployed with the JAR.
    default: ${workspace.artifact_path}/.internal/factwatch.conf

workspace:
  artifact_path: ${var.volume}/${bundle.target}

sync:
  paths:
    - .
    - ../notebooks

artifacts:
  factwatch:
    path: ..
    build: mvn -q -DskipTests package
    files:
      - source: ../target/factwatch.jar
      - source: ./factwatch.conf

targets:
  dev:
    default: true
    mode: development
  prod:
    mode: production
    workspace:
      root_path: /Workspace/Users/${workspace.current_user.userName}/.bundle/${bundle.name}/${bundle.target}
