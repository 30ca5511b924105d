// Lends the predictor to JavaScript: clients/js/src/orrery/predictor.js is the other side of each export. A text that
// is given here comes from `allocate`, and is freed.
#include "host.h"

#include <protocol/prediction.h>
#include <stdlib.h>

EXPORT(predictorCreate) proto_predictor *create_predictor(void) {
    return proto_predictor_create();
}

EXPORT(predictorDestroy) void destroy_predictor(proto_predictor *self) {
    proto_predictor_destroy(self);
}

EXPORT(predictorSubmit) void submit_command(proto_predictor *self, char *command, size_t size, double now) {
    proto_predictor_submit(self, command, size, now);
    free(command);
}

EXPORT(predictorReceive) void receive_message(proto_predictor *self, char *message, size_t size, double now) {
    proto_predictor_receive(self, message, size, now);
    free(message);
}

EXPORT(predictorAdvance) bool advance(proto_predictor *self, double now) {
    return proto_predictor_advance(self, now);
}

EXPORT(predictorGiveUp) void give_up(proto_predictor *self, char *reason, double now) {
    proto_predictor_give_up(self, reason, now);
    free(reason);
}

EXPORT(predictorEnd) void end(proto_predictor *self) {
    proto_predictor_end(self);
}

/// Notes how long the last call took, and delivers what came of it. The commands are delivered as from NULL.
/// @return The predictor's status, as numbers.
EXPORT(predictorCollect) const double *collect_output(proto_predictor *self, double seconds) {
    proto_predictor_note_work(self, seconds);
    for (proto_message *command; (command = proto_predictor_take_command(self));) hand_over(NULL, command);
    for (proto_message *message; (message = proto_predictor_take_message(self));) hand_over(self, message);

    static struct numbers { double failed, active, lead, rtt, rollbacks, desyncs, inputs, late_inputs; } numbers;
    const proto_prediction status = proto_predictor_status(self);
    numbers = (struct numbers){status.failed,
                               status.active,
                               status.lead,
                               status.rtt,
                               (double)status.rollbacks,
                               (double)status.desyncs,
                               (double)status.inputs,
                               (double)status.late_inputs};
    return &numbers.failed;
}

/// @return The address of the poses, their count and their time.
EXPORT(predictorPoses) const double *list_poses(proto_predictor *self, bool confirmed) {
    static double numbers[3];
    const proto_poses list = proto_predictor_poses(self, confirmed);
    numbers[0] = (double)(uintptr_t)list.poses;
    numbers[1] = (double)list.count;
    numbers[2] = list.time;
    return numbers;
}
