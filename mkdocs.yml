site_name: Ruleboard
site_description: Board games as text that reads like a rulebook, with rules checked by proof.

theme:
  name: material
  font: false
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: brown
      accent: deep orange
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: brown
      accent: deep orange

markdown_extensions:
  - admonition
  - attr_list
  - pymdownx.highlight
  - pymdownx.superfences
  - tables
  - toc:
      permalink: true

validation:
  links:
    anchors: warn
    unrecognized_links: warn

nav:
  - index.md
  - upgrading.md
  - Playing:
      - commands.md
      - browser.md
      - server.md
      - moves.md
      - players.md
      - records.md
      - formats.md
  - Lemma:
      - lemma.md
      - english.md
      - verdicts.md
  - Games:
      - games/index.md
      - games/alquerques.md
      - games/hounds_and_hares.md
      - games/blast_off.md
      - games/get_a_jump_on.md
      - games/djambi.md
      - games/cul_de_sac.md
      - games/lava.md
      - games/pony_express.md
      - games/secrets.md
      - games/classics.md
      - games/chess.md
      - games/go.md
  - Writing a game:
      - tutorial.md
      - cookbook.md
      - checking.md
      - printing.md
      - analyse.md
      - solving.md
      - editors.md
  - Reference:
      - language.md
      - library.md
      - drawing.md
      - narration.md
      - limits.md
  - Programs:
      - python.md
      - lemma-programs.md
      - adapters.md
  - Inside:
      - architecture.md
      - prover.md
      - native.md
      - performance.md
