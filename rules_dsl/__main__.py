from rules_dsl.cli import main

main(prog_name="rules")
