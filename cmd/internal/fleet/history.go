package fleet

import (
	"context"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"

	"jev/cmd/internal/batch"
)

// rowsFromHistory works out the rows of a part that was terminated, and so has no result. It needs no worker.
// Only a row that was allowed to send input and then never reported is unknown.
func rowsFromHistory(ctx context.Context, temporal client.Client, id string) ([]partRow, error) {
	past := pastRun{scheduled: map[int64]int{}}
	events := temporal.GetWorkflowHistory(ctx, id, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	for events.HasNext() {
		event, err := events.Next()
		if err == nil {
			err = past.apply(event)
		}
		if err != nil {
			return nil, err
		}
	}
	return past.Rows, nil
}

type pastRun struct {
	part
	// scheduled gives the index of the row for the event that started each activity.
	scheduled map[int64]int
}

func (p *pastRun) apply(event *history.HistoryEvent) error {
	decode := converter.GetDefaultDataConverter().FromPayloads
	switch event.GetEventType() {
	case enums.EVENT_TYPE_WORKFLOW_EXECUTION_STARTED:
		return decode(event.GetWorkflowExecutionStartedEventAttributes().GetInput(), &p.part)
	case enums.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED:
		var task rowTask
		err := decode(event.GetActivityTaskScheduledEventAttributes().GetInput(), &task)
		p.scheduled[event.GetEventId()] = task.Attempt.Index
		return err
	case enums.EVENT_TYPE_WORKFLOW_EXECUTION_UPDATE_ACCEPTED:
		var asked attempt
		err := decode(event.GetWorkflowExecutionUpdateAcceptedEventAttributes().GetAcceptedRequest().GetInput().GetArgs(), &asked)
		p.Rows[asked.Index].Outcome = new(batch.CutOff("its workflow was terminated"))
		return err
	case enums.EVENT_TYPE_ACTIVITY_TASK_COMPLETED:
		completed, outcome := event.GetActivityTaskCompletedEventAttributes(), &batch.Outcome{}
		p.Rows[p.scheduled[completed.GetScheduledEventId()]].Outcome = outcome
		return decode(completed.GetResult(), outcome)
	case enums.EVENT_TYPE_ACTIVITY_TASK_FAILED:
		failed := event.GetActivityTaskFailedEventAttributes()
		if failed.GetFailure().GetApplicationFailureInfo().GetType() == unsentError {
			p.Rows[p.scheduled[failed.GetScheduledEventId()]].Outcome = nil
		}
	}
	return nil
}
