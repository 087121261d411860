import type { Core, EventObjectNode, StylesheetJson } from 'cytoscape';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { OutputOf } from '../../src/operations/registry.js';
import { isDark } from '../theme.js';

type Neighbourhood = OutputOf<'related'>;

interface Properties {
  graph: Neighbourhood;
  selected: string | undefined;
  onOpen: (id: string) => void;
  onCentre: (id: string) => void;
}

/** A column's place and the room for its labels, as shares of the width. */
const THREE_COLUMNS = { centre: { x: 0.13, room: 0.22 }, link: { x: 0.35, room: 0.24 }, leaf: { x: 0.52, room: 0.44 } };
const TWO_COLUMNS = { link: { x: 0.17, room: 0.3 }, leaf: { x: 0.4, room: 0.56 } };
const [WIDEST_STEP, MARGIN] = [56, 16];

/** A canvas cannot read CSS variables, so they are resolved through an element. */
function styleFor(container: HTMLElement): StylesheetJson {
  const colour = (name: string): string => {
    container.style.color = `var(--${name})`;
    return getComputedStyle(container).color;
  };
  const [text, muted, line, accent, paper] = ['text', 'muted', 'line-strong', 'accent', 'paper'].map(colour);
  const font = { 'font-size': 12, 'font-family': getComputedStyle(container).fontFamily };
  return [
    {
      selector: 'node',
      style: {
        ...{ ...font, label: 'data(label)', color: muted, 'text-wrap': 'ellipsis', 'text-max-width': 'data(room)' },
        ...{ shape: 'round-rectangle', width: 11, height: 11, 'background-color': muted, 'text-margin-y': -4 },
        ...{ 'text-background-color': paper, 'text-background-opacity': 0.85, 'text-events': 'yes' },
      },
    },
    {
      selector: 'node[type = "memory"]',
      style: { shape: 'ellipse', width: 13, height: 13, 'background-color': accent, color: text },
    },
    { selector: '.centre', style: { width: 18, height: 18, 'text-wrap': 'wrap', 'text-margin-y': -8 } },
    {
      selector: '.leaf',
      style: { 'text-halign': 'right', 'text-valign': 'center', 'text-margin-x': 6, 'text-margin-y': 0 },
    },
    {
      selector: 'node:selected',
      style: { 'underlay-color': accent, 'underlay-opacity': 0.25, 'underlay-padding': 5, 'underlay-shape': 'ellipse' },
    },
    { selector: 'edge', style: { width: 1, 'line-color': line, 'curve-style': 'straight' } },
    {
      selector: 'edge[type = "replaces"]',
      style: { 'line-style': 'dashed', 'target-arrow-shape': 'triangle', 'target-arrow-color': line },
    },
  ];
}

/** From left to right: the memory asked about, what links it, and the linked memories. Columns leave room for sentences. */
function placeNodes(canvas: Core): void {
  const [width, height] = [canvas.width(), canvas.height()];
  const hasCentre = canvas.nodes('.centre').nonempty();
  for (const [name, { x, room }] of Object.entries(hasCentre ? THREE_COLUMNS : TWO_COLUMNS)) {
    const nodes = canvas.nodes(`.${name}`);
    const step = Math.min(WIDEST_STEP, (height - 2 * MARGIN) / nodes.length);
    nodes.data('room', room * width);
    nodes.positions((_, at) => ({ x: x * width, y: height / 2 + (at - (nodes.length - 1) / 2) * step }));
  }
  canvas.reset();
}

function draw(canvas: Core, { nodes, edges, results }: Neighbourhood): void {
  const columnOf = (id: string, type: string): string =>
    type !== 'memory' ? 'link' : results.some((result) => result.id === id) ? 'leaf' : 'centre';
  // Keeping memories beside their first link spares most crossings.
  const firstLink = (id: string): number => {
    const link = edges.find(({ from, type }) => from === id && type === 'about');
    return nodes.findIndex((node) => node.id === link?.to);
  };
  canvas.elements().remove();
  canvas.add([
    ...nodes
      .toSorted((a, b) => firstLink(a.id) - firstLink(b.id))
      .map((node) => ({ data: { ...node, room: 0 }, classes: columnOf(node.id, node.type) })),
    ...edges.map(({ from, to, type }) => ({ data: { source: from, target: to, type }, selectable: false })),
  ]);
  placeNodes(canvas);
}

export function GraphCanvas({ graph, selected, onOpen, onCentre }: Properties): VNode {
  const container = useRef<HTMLDivElement>(null);
  const [canvas, setCanvas] = useState<Core>();
  const dark = isDark.use();

  useLayoutEffect(() => {
    const element = container.current!;
    const created = import('cytoscape').then(({ default: cytoscape }) => {
      if (!element.isConnected) return undefined;
      const core = cytoscape({ container: element, minZoom: 0.2, maxZoom: 3, boxSelectionEnabled: false });
      // Opening a memory moves the nodes, so it waits until the click is known not to be the first of two.
      core.on('onetap', 'node[type = "memory"]', ({ target }: EventObjectNode) => onOpen(target.id()));
      core.on('dbltap', 'node[type = "memory"]', ({ target }: EventObjectNode) => onCentre(target.id()));
      core.on('tap', 'node[type != "memory"]', ({ target }: EventObjectNode) => onCentre(target.id()));
      core.on('resize', () => placeNodes(core));
      setCanvas(core);
      return core;
    });
    return () => void created.then((core) => core?.removeAllListeners().destroy());
  }, []);
  useLayoutEffect(() => void canvas?.style(styleFor(container.current!)), [canvas, dark]);
  const shape = JSON.stringify([graph.nodes, graph.edges]);
  useLayoutEffect(() => canvas && draw(canvas, graph), [canvas, shape]);
  useLayoutEffect(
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
