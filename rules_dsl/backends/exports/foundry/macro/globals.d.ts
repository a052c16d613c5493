// Where a macro finds the rules of its module, by the module's id.
declare var rulesDsl: Record<string, { play(rule: string): Promise<void> }> | undefined;
