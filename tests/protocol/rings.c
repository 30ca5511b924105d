#include "rings.h"

double ring_area(const cJSON *bodies, int first, int count) {
    double area = 0;
    for (int i = 0; i < count; i++) {
        const cJSON *here = cJSON_GetArrayItem(bodies, first + i);
        const cJSON *next = cJSON_GetArrayItem(bodies, first + (i + 1) % count);
        area +=
            number_at(here, "pos.0") * number_at(next, "pos.1") - number_at(here, "pos.1") * number_at(next, "pos.0");
    }
    return area / 2;
}
