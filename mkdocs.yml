site_name: milkit
site_description: Multiple-instance learning in Python
use_directory_urls: false  # so that the site also works from a folder

theme:
  name: readthedocs
  highlightjs: false  # which would come from another host; Pygments does the work at build time
extra_css: [style.css]

nav:
  - Quick start: index.md
  - Guide:
      - Choosing an algorithm: choosing.md
      - Your data: data.md
      - Evaluating: evaluating.md
      - Explaining: explaining.md
      - Writing a plugin: plugins.md
  - Walkthroughs:
      - Molecules: walkthroughs/molecules.md
      - Slides: walkthroughs/slides.md
      - A new E-step: walkthroughs/e-step.md
  - Algorithms:
      - Diverse Density: algorithms/diverse-density.md
      - ReGEC: algorithms/regec.md
      - Learning on bags: algorithms/bags.md
      - Rivals: algorithms/rivals.md
  - Measurements:
      - Accuracy: accuracy.md
      - Performance: performance.md
      - Reproducing EM-DD: reproduction/em-dd.md
      - Reproducing ReGEC: reproduction/regec.md
  - Reference:
      - Commands: reference/commands.md
      - Python API: reference/api.md
      - The Dataset file: formats/dataset.md
      - The Bag file: formats/bag.md
      - The model file: formats/model.md
      - Limits: limits.md
      - Compatibility: compatibility.md
      - Architecture: architecture.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - attr_list
  - mkdocs-click
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.snippets:
      base_path: !relative $config_dir
      check_paths: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., plugins]
          options:
            docstring_style: numpy
            docstring_options:
              warnings: false  # types are in the signatures, and one entry may cover several names
            docstring_section_style: list
            filters: ["!^_", "^__call__$"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
