site_name: minreduct
site_description: Provably minimum reducts of rough set theory
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false  # so that the pages load nothing from elsewhere
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - index.md
  - Guides:
      - heuristics.md
      - selector.md
      - keys.md
      - panels.md
  - Reference:
      - models.md
      - thresholds.md
      - measures.md
      - solving.md
      - rules.md
      - studies.md
      - input.md
      - command-line.md
      - api.md
      - performance.md
      - architecture.md
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_options:
              warn_missing_types: false
            docstring_section_style: list
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
