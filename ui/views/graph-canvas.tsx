import type { Core, EventObjectNode, StylesheetJson } from 'cytoscape';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { preview } from '../../src/core/render/text.js';
import type { OutputOf } from '../../src/operations/registry.js';
import { isDark } from '../theme.js';

type Neighbourhood = OutputOf<'related'>;

interface Properties {
  graph: Neighbourhood;
  selected: string | undefined;
  onOpen: (id: string) => void;
  onCentre: (id: string) => void;
}

const LARGEST_FIT = 1.15;

/** A canvas cannot read CSS variables, so they are resolved through an element. */
function styleFor(container: HTMLElement): StylesheetJson {
  const colour = (name: string): string => {
    container.style.color = `var(--${name})`;
    return getComputedStyle(container).color;
  };
  const [text, muted, line, accent, paper] = ['text', 'muted', 'line-strong', 'accent', 'paper'].map(colour);
  const label = { label: 'data(label)', 'font-size': 11, 'font-family': getComputedStyle(container).fontFamily };
  return [
    {
      selector: 'node',
      style: {
        ...label,
        ...{ shape: 'round-rectangle', width: 12, height: 12, 'background-color': muted, color: muted },
        ...{ 'text-valign': 'bottom', 'text-margin-y': 4, 'text-wrap': 'wrap', 'text-max-width': '130px' },
        ...{ 'text-background-color': paper, 'text-background-opacity': 0.85 },
      },
    },
    {
      selector: '[type = "memory"]',
      style: { shape: 'ellipse', width: 16, height: 16, 'background-color': accent, color: text },
    },
    { selector: 'node:selected', style: { 'border-width': 9, 'border-color': accent, 'border-opacity': 0.3 } },
    { selector: 'edge', style: { width: 1, 'line-color': line, 'curve-style': 'straight' } },
    {
      selector: '[type = "replaces"]',
      style: { 'line-style': 'dashed', 'target-arrow-shape': 'triangle', 'target-arrow-color': line },
    },
  ];
}

function fit(canvas: Core): void {
  canvas.fit(undefined, 24);
  if (canvas.zoom() > LARGEST_FIT) canvas.zoom(LARGEST_FIT).center();
}

function draw(canvas: Core, { nodes, edges }: Neighbourhood): void {
  canvas.elements().remove();
  canvas.add([
    ...nodes.map((node) => ({ data: { ...node, label: preview(node.label, 48) } })),
    ...edges.map(({ from, to, type }) => ({ data: { source: from, target: to, type }, selectable: false })),
  ]);
  // Starting from a circle makes the same graph look the same each time.
  canvas.layout({ name: 'circle' }).run();
  canvas.layout({ name: 'cose', animate: false, nodeDimensionsIncludeLabels: true, idealEdgeLength: () => 50 }).run();
  fit(canvas);
}

export function GraphCanvas({ graph, selected, onOpen, onCentre }: Properties): VNode {
  const container = useRef<HTMLDivElement>(null);
  const [canvas, setCanvas] = useState<Core>();
  const dark = isDark.use();

  useEffect(() => {
    const element = container.current!;
    const created = import('cytoscape').then(({ default: cytoscape }) => {
      const core = cytoscape({ container: element, minZoom: 0.2, maxZoom: 3, boxSelectionEnabled: false });
      core.on('tap', 'node', ({ target }: EventObjectNode) =>
        (target.data('type') === 'memory' ? onOpen : onCentre)(target.id()),
      );
      core.on('dbltap', 'node', ({ target }: EventObjectNode) => onCentre(target.id()));
      core.on('resize', () => fit(core));
      setCanvas(core);
      return core;
    });
    return () => void created.then((core) => core.destroy());
  }, []);
  useEffect(() => void canvas?.style(styleFor(container.current!)), [canvas, dark]);
  const shape = JSON.stringify([graph.nodes, graph.edges]);
  useEffect(() => canvas && draw(canvas, graph), [canvas, shape]);
  useEffect(
    () =>
      void canvas
        ?.nodes()
        .unselect()
        .getElementById(selected ?? '')
        .select(),
    [canvas, shape, selected],
  );

  return (
    <>
      {/* Cytoscape adds a style element, which the content security policy forbids, unless this id is taken. */}
      <template id="__________cytoscape_stylesheet" />
      <div class="canvas" ref={container} role="img" aria-label="The graph. Its memories are also listed below." />
    </>
  );
}
