"""import-linter orders the folders. This holds the modules inside them."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("mindforge_tui", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    in_order = list(TopologicalSorter(imports).static_order())  # raises CycleError, which names the circle
    assert in_order.index("mindforge_tui.base.errors") < in_order.index("mindforge_tui.__main__")
