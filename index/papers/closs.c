#include "index/papers/closs.h"

#include <math.h>

#include "index/papers/corpus.h"

struct curve_point {
    double value, slope, bend;
};

/* The polynomials of degree 0 to `degree` that are orthogonal over the overlaps 1 to `top`, at one overlap.
 * In this basis each coefficient of a least-squares fit is a plain ratio, with no equations to solve. */
static void evaluate_basis(unsigned top, unsigned degree, unsigned overlap, struct curve_point *basis)
{
    double x = overlap - (top + 1) / 2.0;
    basis[0] = (struct curve_point){1, 0, 0};
    basis[1] = (struct curve_point){x, 1, 0};
    for (unsigned k = 1; k < degree; k++) {
        double weight = k * k * ((double)top * top - k * k) / (4.0 * (4 * k * k - 1));
        basis[k + 1] = (struct curve_point){
            x * basis[k].value - weight * basis[k - 1].value,
            x * basis[k].slope + basis[k].value - weight * basis[k - 1].slope,
            x * basis[k].bend + 2 * basis[k].slope - weight * basis[k - 1].bend,
        };
    }
}

unsigned closs_sharpest_bend(const double *graph, unsigned top, unsigned degree, unsigned last)
{
    if (degree >= top)
        degree = top - 1;
    struct curve_point basis[CANOND_PAPERS_MAX_DEGREE + 1];
    double product[CANOND_PAPERS_MAX_DEGREE + 1] = {0}, norm[CANOND_PAPERS_MAX_DEGREE + 1] = {0};
    for (unsigned overlap = 1; overlap <= top; overlap++) {
        evaluate_basis(top, degree, overlap, basis);
        for (unsigned k = 1; k <= degree; k++) {
            /* Less the last value, so that a level graph has no bend at all, not one of rounding errors. */
            product[k] += (graph[overlap] - graph[top]) * basis[k].value;
            norm[k] += basis[k].value * basis[k].value;
        }
    }

    unsigned sharpest = 1;
    double greatest = 0;
    for (unsigned overlap = 1; overlap <= last; overlap++) {
        evaluate_basis(top, degree, overlap, basis);
        double slope = 0, bend = 0;
        for (unsigned k = 1; k <= degree; k++) {
            slope += product[k] / norm[k] * basis[k].slope;
            bend += product[k] / norm[k] * basis[k].bend;
        }
        double stretch = 1 + slope * slope;
        double curvature = fabs(bend) / (stretch * sqrt(stretch));
        if (curvature > greatest) {
            greatest = curvature;
            sharpest = overlap;
        }
    }
    return sharpest;
}

/* Beyond its ends, the graph is taken to stay level. */
static int64_t size_near(const uint32_t *size, unsigned top, int overlap)
{
    return size[overlap < 1 ? 1 : overlap > (int)top ? (int)top : overlap];
}

unsigned closs_border(const uint32_t *size, unsigned top, const canond_papers_options *options)
{
    if (top <= options->margin * options->q)
        return top;
    unsigned last = top - options->margin * options->q;
    int range = (int)(options->smoothing == CANOND_SMOOTHING_FIXED ? options->smoothing_range
                                                                   : top / CLOSS_GRAMS_PER_SMOOTHING_STEP);

    int64_t sum[BAG_MAX + 1] = {0}; /* drops are compared as sums, so that equal drops are exactly equal */
    double average[BAG_MAX + 1];
    for (int overlap = 1; overlap <= (int)top; overlap++) {
        for (int near = overlap - range; near <= overlap + range; near++)
            sum[overlap] += size_near(size, top, near);
        average[overlap] = (double)sum[overlap] / (2 * range + 1);
    }

    unsigned border = closs_sharpest_bend(average, top, options->degree, last);
    for (unsigned overlap = border + 1; overlap <= last; overlap++)
        if (sum[overlap] - sum[overlap + 1] < sum[border] - sum[border + 1])
            border = overlap;
    return border;
}
