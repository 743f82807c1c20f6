//! Nests a function's blocks into branches, loops and breaks, as Vulkan demands. No code is copied.
//!
//! A block with one way in stands where that edge is taken. Any other *follows* the code of its
//! immediate dominator, as does a loop's exit that of the whole loop, so items meet again there. An
//! edge to a follower falls through if that comes next, and otherwise breaks out of a scope that ends before it.

use crate::compiler::analysis::{Cfg, Predecessor};
use crate::compiler::ir::{Block, Exit, Function, Map, Value};

/// Where control goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    Enter(Block),
    /// The end of a round of the loop at this header.
    Repeat(Block),
    /// Nothing gets there, since returns are explicit.
    End,
}

#[derive(Debug)]
pub enum Node {
    /// A block's instructions.
    Code(Block),
    /// Hands an edge's arguments to its target.
    Pass(Predecessor),
    /// At least one arm goes on.
    If(Value, [Vec<Node>; 2]),
    /// A loop, or else code that runs once. After it comes its goal.
    Scope {
        repeats: bool,
        goal: Goal,
        body: Vec<Node>,
    },
    /// Leaves scopes, up to the innermost with this goal.
    Break(Goal),
    Return,
}

/// Whether control can reach the end of the code.
pub fn goes_on(nodes: &[Node]) -> bool {
    !matches!(nodes.last(), Some(Node::Break(_) | Node::Return))
}

/// Apart from those that leave a loop, values still come before their uses on every path.
pub fn structure(f: &Function) -> Vec<Node> {
    let cfg = &Cfg::new(f);
    let mut nester = Nester {
        f,
        cfg,
        follows: Map::default(),
        followers: Map::default(),
        exits: Map::default(),
        scopes: Vec::new(),
    };
    for block in cfg.blocks().filter(|&block| !only_returns(f, block)) {
        let Some(dominator) = cfg.dominator(block) else {
            continue;
        };
        match cfg.loop_left(dominator, block) {
            Some(header) => nester.exits[header].push(block),
            None if cfg.entries(block).count() > 1 => nester.followers[dominator].push(block),
            None => continue,
        }
        nester.follows[block] = true;
    }
    let mut nodes = Vec::new();
    nester.place(Function::ENTRY, Goal::End, &mut nodes);
    nodes
}

fn only_returns(f: &Function, block: Block) -> bool {
    f[block].body.is_empty() && f[block].exit.edges().is_empty()
}

struct Nester<'a> {
    f: &'a Function,
    cfg: &'a Cfg,
    follows: Map<Block, bool>,
    /// What follows each block within its loop, and each loop, in order.
    followers: Map<Block, Vec<Block>>,
    exits: Map<Block, Vec<Block>>,
    /// The goal of each scope around the code in work, and whether anything breaks to it.
    scopes: Vec<(Goal, bool)>,
}

impl Nester<'_> {
    /// Appends a block and all that it dominates. What falls through goes on at `next`.
    fn place(&mut self, block: Block, next: Goal, out: &mut Vec<Node>) {
        let (followers, exits) = (
            std::mem::take(&mut self.followers[block]),
            std::mem::take(&mut self.exits[block]),
        );
        let code = |nester: &mut Self, next: Goal, out: &mut Vec<Node>| {
            out.push(Node::Code(block));
            nester.followed_by(&followers, next, out, |nester, next, out| {
                nester.exit(block, next, out)
            });
        };
        if !self.cfg.is_header(block) {
            return code(self, next, out);
        }
        self.followed_by(&exits, next, out, |nester, goal, out| {
            let (mut body, end) = (Vec::new(), Goal::Repeat(block));
            nester.scopes.extend([(goal, true), (end, false)]);
            code(nester, end, &mut body);
            nester.close_scope(0, &mut body);
            nester.scopes.pop();
            out.push(Node::Scope {
                repeats: true,
                goal,
                body,
            });
        });
    }

    fn followed_by(
        &mut self,
        followers: &[Block],
        next: Goal,
        out: &mut Vec<Node>,
        first: impl FnOnce(&mut Self, Goal, &mut Vec<Node>),
    ) {
        let goal = |index: usize| {
            followers
                .get(index)
                .map_or(next, |&block| Goal::Enter(block))
        };
        self.scopes
            .extend((0..followers.len()).rev().map(|index| (goal(index), false)));
        let start = out.len();
        first(self, goal(0), out);
        for (index, &follower) in followers.iter().enumerate() {
            self.close_scope(start, out);
            self.place(follower, goal(index + 1), out);
        }
    }

    /// Puts the code from `start` on into the innermost scope, if that is needed.
    fn close_scope(&mut self, start: usize, out: &mut Vec<Node>) {
        if let Some((goal, true)) = self.scopes.pop() {
            let body = out.split_off(start);
            out.push(Node::Scope {
                repeats: false,
                goal,
                body,
            });
        }
    }

    fn exit(&mut self, block: Block, next: Goal, out: &mut Vec<Node>) {
        let from = |index| Predecessor { block, index };
        match self.f[block].exit {
            Exit::Jump(_) => self.edge(from(0), next, out),
            Exit::Branch(condition, _) => {
                let mut arms = [Vec::new(), Vec::new()];
                (0..2).for_each(|index| self.edge(from(index), next, &mut arms[index]));
                // What follows a check needs no branch around it.
                let rest = (0..2)
                    .filter(|&index| !goes_on(&arms[1 - index]))
                    .max_by_key(|&index| arms[index].len());
                let rest = rest.map(|index| std::mem::take(&mut arms[index]));
                out.push(Node::If(condition, arms));
                out.extend(rest.into_iter().flatten());
            }
            _ => out.push(Node::Return),
        }
    }

    fn edge(&mut self, from: Predecessor, next: Goal, out: &mut Vec<Node>) {
        let edge = from.edge(self.f);
        if only_returns(self.f, edge.target) {
            return out.push(Node::Return);
        }
        out.extend((!edge.args.is_empty()).then_some(Node::Pass(from)));
        let goal = match edge.target {
            header if self.cfg.leads_back(from.block, header) => Goal::Repeat(header),
            follower if self.follows[follower] => Goal::Enter(follower),
            inner => return self.place(inner, next, out),
        };
        if goal != next {
            let scope = self.scopes.iter_mut().rfind(|(own, _)| *own == goal);
            scope.expect("a follower comes after the edges to it").1 = true;
            out.push(Node::Break(goal));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::{Builder, Leaf, Op, Type};

    /// A reducible graph. The blocks' conditions are left to the test.
    fn random_function(random: &mut fastrand::Rng) -> Function {
        let mut b = Builder::default();
        let blocks = Vec::from_iter((0..random.usize(2..14)).map(|_| b.f.new_block()));
        let condition = b.push(Op::Leaf(Leaf::Carried(0)), Type::BOOL, &[]);
        b.jump(blocks[0], &[]);
        for (index, &block) in blocks.iter().enumerate() {
            b.switch_to(block);
            b.push(Op::Fence, Type::VOID, &[]);
            let later = &blocks[index + 1..blocks.len().min(index + 5)];
            match [(); 2].map(|()| random.choice(later)) {
                [Some(&taken), Some(&other)] => b.branch(condition, taken, other),
                _ => b.exit(Exit::Return(None)),
            }
        }
        let cfg = Cfg::new(&b.f);
        for block in cfg.blocks().skip(1) {
            let above = cfg
                .blocks()
                .skip(1)
                .filter(|&other| cfg.dominates(other, block));
            let header = random.choice(Vec::from_iter(above)).unwrap();
            if let (Exit::Branch(_, edges), 0) = (&mut b.f[block].exit, random.u8(..3)) {
                edges[random.usize(..2)].target = header;
            }
        }
        b.f
    }

    const STEPS: usize = 60;

    /// Adds the blocks that it runs to the `path`, and returns how it ends unless it falls through.
    fn run<'a>(nodes: &'a [Node], choices: &[usize], path: &mut Vec<Block>) -> Option<&'a Node> {
        nodes.iter().find_map(|node| match node {
            Node::Code(_) if path.len() == STEPS => Some(&Node::Return),
            Node::Code(block) => {
                path.push(*block);
                None
            }
            Node::Pass(_) => None,
            Node::If(_, arms) => run(&arms[choices[path.len() - 1]], choices, path),
            Node::Scope {
                repeats,
                goal,
                body,
            } => loop {
                match run(body, choices, path) {
                    None if *repeats => {}
                    Some(Node::Break(own)) if own == goal => break None,
                    end => break end,
                }
            },
            Node::Break(_) | Node::Return => Some(node),
        })
    }

    #[test]
    fn the_nest_takes_the_paths_of_the_graph() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let f = random_function(&mut random);
            let nodes = structure(&f);
            for _ in 0..8 {
                let choices = Vec::from_iter((0..STEPS).map(|_| random.usize(..2)));
                let mut steps = choices.iter();
                let expected = std::iter::successors(Some(Function::ENTRY), |&block| {
                    let edges = f[block].exit.edges();
                    Some(edges.get(*steps.next()? % edges.len().max(1))?.target)
                });
                let mut path = Vec::new();
                let end = run(&nodes, &choices, &mut path);
                assert!(matches!(end, Some(Node::Return)), "{f}{nodes:#?}");
                assert_eq!(path, Vec::from_iter(expected.take(STEPS)), "{f}{nodes:#?}");
            }
        }
    }
}
