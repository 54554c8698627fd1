/** A vitest reporter that fails the run if any test was skipped. */
export default class ForbidSkips {
  onTestRunEnd(modules) {
    for (const module of modules) {
      for (const test of module.children.allTests('skipped')) {
        console.error(`Skipped, which counts as a failure: ${test.fullName}`);
        process.exitCode = 1;
      }
    }
  }
}
