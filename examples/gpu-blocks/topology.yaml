# The same nodes, seen in three ways. A partition chooses one with Topology=.
- topology: flat
  cluster_default: true
  flat: true
- topology: rack
  block:
    block_sizes: [18]
    blocks:
      - {block: r1, nodes: "g[001-018]"}
      - {block: r2, nodes: "g[019-036]"}
      - {block: r3, nodes: "g[037-054]"}
      - {block: r4, nodes: "g[055-072]"}
      - {block: r5, nodes: "g[073-090]"}
      - {block: r6, nodes: "g[091-108]"}
      - {block: r7, nodes: "g[109-126]"}
      - {block: r8, nodes: "g[127-144]"}
- topology: half-rack
  block:
    block_sizes: [9]
    blocks:
      - {block: h1, nodes: "g[001-009]"}
      - {block: h2, nodes: "g[010-018]"}
      - {block: h3, nodes: "g[019-027]"}
      - {block: h4, nodes: "g[028-036]"}
      - {block: h5, nodes: "g[037-045]"}
      - {block: h6, nodes: "g[046-054]"}
      - {block: h7, nodes: "g[055-063]"}
      - {block: h8, nodes: "g[064-072]"}
      - {block: h9, nodes: "g[073-081]"}
      - {block: h10, nodes: "g[082-090]"}
      - {block: h11, nodes: "g[091-099]"}
      - {block: h12, nodes: "g[100-108]"}
      - {block: h13, nodes: "g[109-117]"}
      - {block: h14, nodes: "g[118-126]"}
      - {block: h15, nodes: "g[127-135]"}
      - {block: h16, nodes: "g[136-144]"}
