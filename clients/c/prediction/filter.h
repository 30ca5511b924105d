/// This is the filter that orr_client_predict puts between a program and its socket.
#ifndef ORRERY_CLIENT_PREDICTION_FILTER_H
#define ORRERY_CLIENT_PREDICTION_FILTER_H

#include <orrery/prediction.h>
#include <protocol/prediction.h>

#include "connection.h"

typedef struct pose_buffer {
    orr_pose *poses;
    size_t capacity;
} pose_buffer;

typedef struct predicting_filter {
    client_filter hooks; ///< It comes first, so that the client's pointer is to the whole.
    proto_predictor *predictor;
    inbox inbox; ///< The messages for the program. The client's own inbox has the server's.

    double advanced_at; ///< When the predictor was last advanced, in seconds.
    bool is_moving;     ///< Whether the predicted world then had more to do.
    bool has_news;      ///< Whether the predictor has taken a command or a message since.
    bool has_had_turn;  ///< Whether the socket has been read since the poll was last idle.
    bool has_ended;     ///< Whether the inbox has the last message that it will get.

    pose_buffer predicted, confirmed;
} predicting_filter;

/// @return NULL if the client does not predict.
static inline predicting_filter *filter_of(const orr_client *client) {
    return (predicting_filter *)client->filter;
}

#endif
