<?xml version="1.0" encoding="UTF-8"?>
<Questions>
  <Question QID="1">
    <QuestionText>I twisted my ankle &amp; it&apos;s swollen. What should I do first?</QuestionText>
    <AnswerList>
      <Answer AID="1_Answer1" SystemRank="1" ReferenceRank="2" ReferenceScore="2">
        <AnswerText>The ankle joins the leg to the foot.</AnswerText>
      </Answer>
      <Answer AID="1_Answer2" SystemRank="2" ReferenceRank="1" ReferenceScore="4">
        <AnswerText>Rest the swollen ankle, raise it and cool it. See a doctor if you can&apos;t stand on it.</AnswerText>
      </Answer>
    </AnswerList>
  </Question>
  <Question QID="2">
    <QuestionText>Will antibiotics help my cold?</QuestionText>
    <AnswerList>
      <Answer AID="2_Answer1" SystemRank="1" ReferenceRank="1" ReferenceScore="4">
        <AnswerText>No. A cold is caused by a virus, and antibiotics act only on bacteria.</AnswerText>
      </Answer>
      <Answer AID="2_Answer2" SystemRank="2" ReferenceRank="2" ReferenceScore="1">
        <AnswerText>Colds are most common in winter.</AnswerText>
      </Answer>
    </AnswerList>
  </Question>
  <Question QID="3">
    <QuestionText>What does &quot;fasting&quot; mean before a blood test?</QuestionText>
    <AnswerList>
      <Answer AID="3_Answer1" SystemRank="1" ReferenceRank="1" ReferenceScore="4">
        <AnswerText>Fasting means taking nothing but water for the hours that your clinic names.</AnswerText>
      </Answer>
    </AnswerList>
  </Question>
</Questions>
