//! Elements and their nodes. In both, direction 0 is the fastest.

use precast::{View, ViewMut};

use crate::physics::{Real, State};

/// The nodes along each direction of an element.
pub const SIDE: usize = 4;

/// Gauss and Lobatto's, between -1 and 1.
pub const POINTS: [f64; SIDE] = [-1.0, -0.447_213_595_499_957_9, 0.447_213_595_499_957_9, 1.0];
pub const WEIGHTS: [f64; SIDE] = [1.0 / 6.0, 5.0 / 6.0, 5.0 / 6.0, 1.0 / 6.0];

/// Its rows are the nodes that get something, and its columns those that give it.
pub type Matrix<T> = [[T; SIDE]; SIDE];

pub const fn nodes(dimensions: usize) -> usize {
    1 << (2 * dimensions)
}

pub fn coordinate(node: usize, direction: usize) -> usize {
    node / nodes(direction) % SIDE
}

/// The node on the same line that has this coordinate.
pub fn along(node: usize, direction: usize, coordinate: usize) -> usize {
    (node & !((SIDE - 1) * nodes(direction))) | (coordinate * nodes(direction))
}

/// What node `column`'s polynomial has for its slope at node `row`.
pub fn derivative(row: usize, column: usize) -> f64 {
    let others = |node: usize| {
        (0..SIDE)
            .filter(move |&other| other != node)
            .map(move |other| POINTS[node] - POINTS[other])
    };
    match row == column {
        true => others(row).map(f64::recip).sum(),
        false => {
            others(row).product::<f64>()
                / others(column).product::<f64>()
                / (POINTS[row] - POINTS[column])
        }
    }
}

/// Where the states of one element lie in a field. After the element's index comes the variable's,
/// and then the node's, or the reverse if the variable's is `LAST`.
#[derive(Clone, Copy)]
pub struct Element<const D: usize, const LAST: bool>(pub usize);

impl<const D: usize, const LAST: bool> Element<D, LAST> {
    pub fn index(self, variable: usize, node: usize) -> [usize; 3] {
        if LAST {
            [self.0, node, variable]
        } else {
            [self.0, variable, node]
        }
    }

    pub fn read<T: Real>(self, field: View<T, 3>, node: usize) -> State<T, D> {
        State::from_fn(|variable| field[self.index(variable, node)])
    }

    pub fn write<T: Real>(self, field: &mut ViewMut<T, 3>, node: usize, state: State<T, D>) {
        state.for_each(|variable, x| field[self.index(variable, node)] = x);
    }

    pub fn add<T: Real>(self, field: &mut ViewMut<T, 3>, node: usize, state: State<T, D>) {
        let sum = State::from_fn(|variable| field[self.index(variable, node)]) + state;
        self.write(field, node, sum);
    }
}
