/* What a pipeline reads by itself: the changelog's envelope and markers, and addresses to route. */
#include "fuzz.h"

#include "daemon/pipeline/changelog.h"
#include "daemon/pipeline/house_number.h"
#include "daemon/pipeline/marker.h"

void fuzz_pipeline(canond_bytes input)
{
    house_number_of(input);

    uint64_t identity;
    canond_bytes payload;
    canond_error error;
    changelog_unwrap(bytes_of(CHANGELOG_MARKER_KEY), input, &identity, &payload, &error);

    struct marker marker = {0};
    struct buffer once = {0}, twice = {0};
    if (marker_read(&marker, input)) {
        marker_write(&marker, &once);
        assert(marker_read(&marker, buffer_bytes(&once)));
        marker_write(&marker, &twice);
        assert(bytes_equal(buffer_bytes(&once), buffer_bytes(&twice)));
    }
    marker_clear(&marker);
    buffer_free(&once);
    buffer_free(&twice);
}
