site_name: chicken-envs
site_description: Chicken Dice and Chickenfoot dominoes as fast reinforcement-learning environments
strict: true
use_directory_urls: false # so that the built pages also open from a folder
hooks: [docs/hooks.py]
exclude_docs: |
  *.py
  __pycache__/
watch: [README.md, CONTRIBUTING.md]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # the site asks no other host for anything
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: teal }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: teal }

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., agents]
          options:
            docstring_options: { warn_missing_types: false }
            docstring_section_style: list
            extensions: [docs/doctests.py]
            filters: ["!^_"]
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_attribute_values: false
            show_bases: false
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            show_symbol_type_heading: true
            signature_crossrefs: true

nav:
  - Start:
      - Overview: index.md
      - tutorial.md
      - Installing: installing.md
  - The games:
      - dice.md
      - chickenfoot.md
      - interfaces.md
      - vectors.md
      - seeds.md
      - rendering.md
      - records.md
  - Agents and training:
      - training.md
      - learners.md
      - learned.md
      - memory.md
      - planning.md
      - trainers.md
      - algorithms.md
      - openspiel.md
      - perfect-play.md
      - search.md
  - Measuring:
      - benchmark.md
      - exploitability.md
      - matches.md
      - grading.md
      - speed.md
  - Playing:
      - people.md
      - terminal.md
      - studies.md
  - API reference:
      - chicken_envs: reference/chicken_envs.md
      - chicken_agents: reference/chicken_agents.md
      - chicken_envs.drawing: reference/chicken_envs.drawing.md
      - chicken_envs.openspiel: reference/chicken_envs.openspiel.md
      - reference/returned.md
  - The project:
      - architecture.md
      - extending.md
      - contributing.md
